from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

import holdwater as hw

OUR_TAGS = {"div", "b", "i", "code", "span", "mark", "table", "tr", "th", "td"}


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.text, self.marked, self.tags, self.attributes = "", [], [], set()
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)
        self.marked += [""] * (tag == "mark")

    def handle_data(self, data):
        self.text += data
        if self.tags[-1] == "mark" and not self.marked[-1]:
            self.marked[-1] = data


def test_findings_steps_and_contradictions_are_drawn():
    page = Page(
        hw.validate(
            "1. The backup runs every 4 hours.\n2. The backup runs every 6 hours.",
            "The backup runs every 4 hours.",
        )
    )
    assert "every 6 hours" in page.marked
    for words in (
        "FAILED",
        "source 1: The backup runs every 4 hours.",
        "0.20✗ failed",
        "certainThe backup runs every 4 hours.The backup runs every 6",
    ):
        assert words in page.text


def test_nothing_is_marked_in_a_good_answer():
    page = Page(hw.validate("Vé giá 30 nghìn đồng.", "Vé giá 30.000 đồng."))
    assert (page.marked, "PASSED" in page.text, "Vé giá 30 nghìn đồng." in page.text) == ([], True, True)


@given(
    st.lists(
        st.sampled_from(
            ["<script>a()</script>", '"><img src=x onerror=a()>', "&lt;", " It is 5 kg. ", "\n1. ", "</td>"]
        ),
        min_size=1,
        max_size=5,
    ).map("".join)
)
def test_users_text_stays_text(text):
    own = hw.Finding(code=text, message=text, path=text)
    chain = hw.default_chain().extend(lambda response, context: [own])
    result = chain.run(text, [hw.Document(f"It is 6 kg {text}", text)])
    rows = [hw.RowResult(0, result), hw.RowResult(text, None, text)]
    for page in map(Page, (result, rows[1], hw.summarize(rows))):
        assert set(page.tags) <= OUR_TAGS and page.attributes <= {"class", "style"}
        assert text.replace("\n", " ") in page.text
