from seq2rnn.cli import main

main()
