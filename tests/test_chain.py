import pickle
from types import SimpleNamespace

import pytest

import holdwater as hw

SOURCE = "Refunds take 5 days."


def no_prices(response, context):
    for sentence in response.sentences:
        if "$" in sentence.text:
            yield hw.Finding(code="price", span=sentence.span, message="names a price")


class Backend:
    def __init__(self, passed, reasons):
        self.outcome = SimpleNamespace(passed=passed, reasons=reasons)

    def run(self, answer, ctx_docs):
        self.given = answer, ctx_docs
        return self.outcome


def test_extend_gives_a_new_chain_and_leaves_the_old_one():
    chain = hw.default_chain()
    longer = chain.extend(no_prices)

    assert longer.run("It is $5.", "It is $5.").reasons == ["price"]
    assert chain.run("It is $5.", "It is $5.").passed


def test_a_link_sees_the_question_and_the_settings():
    def echo(response, context):
        yield hw.Finding(code=response.settings.strictness, message=response.question)

    result = hw.ValidatorChain([echo], settings=hw.Settings(strictness="strict")).run(
        "Hi", None, question="Why?"
    )
    assert [(f.code, f.message) for f in result.findings] == [("strict", "Why?")]


def test_an_inner_chain_follows_the_outer_settings_unless_it_has_its_own():
    def strictness(response, context):
        yield hw.Finding(code=response.settings.strictness, message="")

    links = [
        hw.ValidatorChain([strictness]),
        hw.ValidatorChain([strictness], settings=hw.Settings(strictness="lenient")),
    ]
    assert hw.ValidatorChain(links, settings=hw.Settings(strictness="strict")).run("Hi", None).reasons == [
        "strict",
        "lenient",
    ]


def test_a_nested_default_chain_fills_the_result_once():
    nested = hw.ValidatorChain([hw.default_chain(), hw.default_chain()])
    assert nested.run("Refunds take 9 days.", SOURCE) == hw.validate("Refunds take 9 days.", SOURCE)


def test_a_backends_validator_gets_plain_strings_and_its_reasons_become_codes():
    backend = Backend(False, ["missing_citation", "low_overlap"])
    result = hw.ValidatorChain([backend]).run("Hi", [SOURCE, {"a": 1}])

    assert result.reasons == ["missing_citation", "low_overlap"]
    assert backend.given == ("Hi", [SOURCE, '{"a": 1}'])


@pytest.mark.parametrize(("passed", "reasons"), [(False, []), (True, ["note"]), (True, [])])
def test_a_backends_verdict_stands_whatever_its_reasons(passed, reasons):
    assert hw.ValidatorChain([Backend(passed, reasons)]).run("Hi", None).passed is passed


def test_a_link_that_raises_fails_the_result_and_the_others_still_run():
    def broken(response, context):
        yield hw.Finding(code="first", severity="info", message="")
        raise KeyError("gone")

    result = hw.ValidatorChain([broken, no_prices]).run("It is $5.", None)

    assert [f.code for f in result.findings] == ["first", "validator_error", "price"]
    assert "broken raised KeyError" in result.findings[1].message


async def waits(response, context):
    return []


@pytest.mark.parametrize(
    "link",
    [
        lambda r, c: ["text"],
        lambda r, c: False,
        lambda r, c: [hw.Finding(code="x", message="", span=(0, 99))],
        waits,
    ],
    ids=["not a finding", "a boolean", "span outside", "async"],
)
def test_a_link_that_misbehaves_never_passes(link):
    assert hw.ValidatorChain([link]).run("Hi", None).reasons == ["validator_error"]


@pytest.mark.parametrize("link", ["check", 3, Backend])
def test_what_cannot_be_a_link_is_refused_at_once(link):
    with pytest.raises(hw.InputError, match=r"links\[0\]"):
        hw.ValidatorChain([link])


@pytest.mark.parametrize(("severity", "found"), [("warning", ["warning"]), ("off", [])])
def test_severity_can_be_set_by_code(severity, found):
    settings = hw.Settings(severity={"contradicts_source": severity})
    result = hw.validate("Refunds take 9 days.", SOURCE, settings=settings)

    assert result.passed
    assert [f.severity for f in result.findings] == found


def test_an_error_from_another_link_leaves_no_confidence():
    assert hw.default_chain().extend(no_prices).run("It is $5.", "It is $5.").confidence_score == 0


def test_a_chain_and_a_context_survive_pickling():
    chain = hw.default_chain(settings=hw.Settings(severity={"price": "info"})).extend(
        Backend(False, ["late"])
    )
    context = hw.Context([hw.Document(SOURCE, id="faq")])
    chain_copy, context_copy = pickle.loads(pickle.dumps((chain, context)))

    assert chain_copy.run("Refunds take 9 days [faq].", context_copy) == chain.run(
        "Refunds take 9 days [faq].", context
    )
