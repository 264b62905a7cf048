import subprocess
import sys
from pathlib import Path

import pytest

import holdwater as hw
from holdwater.integrations.chroma import ChromaRetriever

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning"),
]
DOCUMENTS = {
    "fund": "The Bretton Woods Conference of 1944 created the International Monetary Fund.",
    "soup": "Phở là món nước của Việt Nam, gồm bánh phở, nước dùng và thịt bò.",
}


@pytest.fixture(scope="module")
def embed():
    from chromadb.utils.embedding_functions import SentenceTransformerEmbeddingFunction

    return SentenceTransformerEmbeddingFunction("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")


@pytest.fixture
def database():
    import chromadb

    client = chromadb.EphemeralClient(chromadb.Settings(anonymized_telemetry=False, allow_reset=True))
    yield client
    client.reset()


@pytest.mark.parametrize("space", ["l2", "cosine", "ip"])
def test_only_relevant_documents_come_back_under_any_metric(database, embed, space):
    collection = database.create_collection(
        "notes", configuration={"hnsw": {"space": space}}, embedding_function=embed
    )
    retrieve = ChromaRetriever(collection)
    assert retrieve("Anything at all?") == []
    collection.add(ids=list(DOCUMENTS), documents=list(DOCUMENTS.values()))
    assert retrieve("Hội nghị Bretton Woods lập ra tổ chức nào?") == [hw.Document(DOCUMENTS["fund"], "fund")]
    assert retrieve("How do I reset my router's password?") == []


def test_a_question_is_embedded_once(database, embed):
    collection, calls = database.create_collection("notes", embedding_function=None), []
    collection.add(
        ids=list(DOCUMENTS), documents=list(DOCUMENTS.values()), embeddings=embed(list(DOCUMENTS.values()))
    )
    retrieve = ChromaRetriever(collection, embed=lambda texts: calls.append(texts) or embed(texts))
    assert (
        retrieve("Phở gồm những gì?")
        == retrieve(" Phở  gồm những gì?\n")
        == [hw.Document(DOCUMENTS["soup"], "soup")]
    )
    assert len(calls) == 1
    with pytest.raises(hw.InputError, match="pass embed="):
        ChromaRetriever(collection)


def test_the_function_that_the_collection_was_opened_with_embeds_the_question(database):
    import chromadb

    class Letters(chromadb.EmbeddingFunction):
        def __call__(self, input):
            return [[float(text.count(letter)) for letter in "ab"] for text in input]

    collection = database.create_collection("notes", embedding_function=Letters())
    collection.add(ids=["1", "2"], documents=["aa", "bb"])
    assert ChromaRetriever(collection)("a") == [hw.Document("aa", "1")]
    with pytest.raises(hw.InputError, match="pass embed="):
        ChromaRetriever(database.get_collection("notes"))


def test_an_async_collection_is_refused():
    from chromadb.api.models.AsyncCollection import AsyncCollection

    with pytest.raises(hw.InputError, match="must not be async"):
        ChromaRetriever(object.__new__(AsyncCollection), embed=list)


def test_the_example_runs_on_chroma_and_a_real_model(small_model):
    command = [
        sys.executable,
        "-X",
        "utf8",
        Path(__file__).parents[2] / "examples/honest_bot.py",
        *small_model,
    ]
    real, invented, own = subprocess.run(
        command, capture_output=True, encoding="utf-8", check=True
    ).stdout.split("\n> ")
    assert "scan passed, retrieve found, draft " in real
    assert "draft skipped" not in real
    assert "couldn't find any reliable source on “Ostrava Moon Accord" in invented
    assert "draft skipped" in invented
    assert "mình sẽ nói thẳng là không tìm thấy" in own
