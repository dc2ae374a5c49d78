title: plays by Shakespeare
terms: the plays are in the public domain
citation: William Shakespeare, gathered by Andrej Karpathy
task: language_model
languages: [en]
splits: [train, test]
test_share: 0.1
address: https://raw.githubusercontent.com/karpathy/char-rnn/6f9487a6fe5b420b7ca9afb0d7c078e37c1d1b4e/data/tinyshakespeare/
file: input.txt
sha256:
  input.txt: 86c4e6aa9db7c042ec79f339dcb96d42b0075e16b8fc2e86bf0ca57e2dc565ed
