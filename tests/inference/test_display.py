import lxml.html
import numpy as np


def test_a_result_shows_its_attention_and_its_text_stays_text(translator):
    [[result]] = translator.search(["The dog sees <script>x</script>."], attention=True)
    page = lxml.html.fromstring(result._repr_html_())
    assert "<script>" in result.text
    assert page.findtext("p/b") == result.text
    assert not page.xpath("//script")
    shown = [int(cell.get("title")[:-1]) for cell in page.iter("td")]
    np.testing.assert_allclose(shown, 100 * result.attention.ravel(), atol=0.5)


def test_a_result_without_attention_shows_its_text(translator):
    [[result]] = translator.search(["The dog sleeps."])
    page = lxml.html.fromstring(result._repr_html_())
    assert (page.findtext("p/b"), page.xpath("//table")) == (result.text, [])
