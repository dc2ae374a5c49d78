"""Runs the manual's notebook in a real kernel."""

from pathlib import Path

import nbclient
import nbformat
import pytest


@pytest.mark.slow
def test_the_notebook_shows_progress_a_translation_attention_and_an_export(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[1] / "docs/notebook.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    _, training, translation, attention, summary, export = (
        str([output.get("data") for output in cell.outputs])
        for cell in notebook.cells
        if cell.cell_type == "code"
    )
    assert 'Training <progress value="1.000">' in training
    assert "val_loss" in training
    assert "Meine Tante hat die roten Stühle gekauft." in translation
    assert '<table aria-label="Attention' in attention
    assert "GRUCell" in summary
    assert "Der Hund hat die alten Bücher gefunden." in export
