"""`generate`: a language model's text."""

from typing import Annotated

from typer import Option

from seq2rnn.cli import options
from seq2rnn.config.options import GENERATION, GenerationOptions


def generate(
    model: options.Model,
    prompt: Annotated[str, Option(help="The text to go on from.")] = "",
    length: Annotated[int, Option(help="How many pieces to write.")] = GENERATION.length,
    temperature: options.Temperature = GENERATION.temperature,
    top_k: options.TopK = GENERATION.top_k,
    top_p: options.TopP = GENERATION.top_p,
    seed: options.Seed = GENERATION.seed,
    device: options.Device = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Print the prompt, and a text that a language model draws to follow it."""
    generation = GenerationOptions.checked(
        length=length, temperature=temperature, top_k=top_k, top_p=top_p, seed=seed
    )
    options.require_command(model, "generate")
    generator = options.Runtime(device, None, verbose, cells).load(model)
    print((prompt + generator.generate(prompt, **generation.model_dump())).removesuffix("\n"))
