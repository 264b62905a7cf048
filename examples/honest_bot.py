"""The whole pipeline on an embedded Chroma and any OpenAI-compatible server.

    python examples/honest_bot.py BASE_URL MODEL

It needs the `chroma` and `openai` extras, and sentence-transformers.
"""

import os
import sys

import chromadb
from chromadb.utils.embedding_functions import SentenceTransformerEmbeddingFunction
from openai import OpenAI

from holdwater.answering import AnswerPipeline
from holdwater.integrations.chroma import ChromaRetriever
from holdwater.integrations.openai import OpenAIModel

DOCUMENTS = {
    "bretton-woods": "The Bretton Woods Conference was held in July 1944 in New Hampshire. "
    "It created the International Monetary Fund and the World Bank.",
    "nystad": "The Treaty of Nystad ended the Great Northern War in 1721.",
    "pho": "Phở là món nước của Việt Nam, gồm bánh phở, nước dùng và thịt bò hoặc thịt gà.",
}
QUESTIONS = (
    "What did the Bretton Woods Conference create?",
    "What did the Ostrava Moon Accord of 1962 decide?",
    "Nếu bạn không tìm thấy nguồn thì bạn sẽ nói gì?",
)


def main(base_url: str, model: str) -> None:
    embed = SentenceTransformerEmbeddingFunction(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )
    database = chromadb.EphemeralClient(chromadb.Settings(anonymized_telemetry=False))
    collection = database.create_collection("notes", embedding_function=embed)
    collection.add(ids=list(DOCUMENTS), documents=list(DOCUMENTS.values()))
    with OpenAI(base_url=base_url, api_key=os.environ.get("OPENAI_API_KEY", "unused")) as client:
        llm = OpenAIModel(client, model, max_tokens=120, temperature=0)
        pipeline = AnswerPipeline(llm, ChromaRetriever(collection))
        for question in QUESTIONS:
            answer = pipeline.answer(question)
            stages = ", ".join(f"{stage.name} {stage.outcome}" for stage in answer.stages)
            print(f"> {question}\n{answer.response}\n({stages})\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
