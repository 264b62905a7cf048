"""An order-status bot whose answers are checked against SQLite. A script stands in for the model."""

import json
import sqlite3
from contextlib import closing
from datetime import date

from pydantic import BaseModel, Field

from holdwater.answering import generate
from holdwater.grounding import GroundingSpec
from holdwater.testing import ScriptedModel


class Order(BaseModel):
    id: str
    status: str
    total: float
    eta: date | None


class Grounding(BaseModel):
    orders: list[Order] = Field(min_length=1)


ORDERS = GroundingSpec(
    Grounding,
    matches={"orders.id": "orders.id"},
    normalisers={"orders.status": str.casefold},
    mentions=["orders.id", "orders.status", "orders.eta"],
    max_words=60,
    allow_no_data=True,
    instructions="You tell customers where their orders are.",
)

SHOP = """
CREATE TABLE orders (id TEXT, customer INTEGER, status TEXT, total REAL, currency TEXT, eta TEXT);
INSERT INTO orders VALUES ('A-1042', 7, 'shipped', 59.9, 'USD', '2025-03-14');
INSERT INTO orders VALUES ('A-1077', 7, 'processing', 18.5, 'USD', NULL);
INSERT INTO orders VALUES ('A-1100', 8, 'delivered', 240, 'USD', '2025-03-02');
"""


def facts_for(database: sqlite3.Connection, customer: int) -> dict[str, list[sqlite3.Row]]:
    query = "SELECT id, status, total, currency, eta FROM orders WHERE customer = ?"
    return {"orders": database.execute(query, [customer]).fetchall()}


def reply(text: str) -> str:
    order = {"id": "A-1042", "status": "shipped", "total": 59.9, "eta": "2025-03-14"}
    return f"[RESPONSE]\n{text}\n[GROUNDING]\n{json.dumps({'orders': [order]})}"


def main() -> None:
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        database.executescript(SHOP)
        facts = facts_for(database, customer=7)
    llm = ScriptedModel(
        [
            reply("Order A-1042 ($59.90) has shipped, and should arrive on March 12."),
            reply("Order A-1042 ($59.90) has shipped, and should arrive on March 14."),
        ]
    )
    messages = [
        {"role": "system", "content": ORDERS.prompt(facts)},
        {"role": "user", "content": "Where is my big order?"},
    ]
    answer = generate(llm, messages, context=facts, chain=ORDERS)
    print(answer.attempts[0].result, answer.response, sep="\n\n")


if __name__ == "__main__":
    main()
