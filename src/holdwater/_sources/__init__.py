"""Sources in any form, read into one model. Nothing above this knows of a pipe, a tag or a brace."""

from holdwater._sources.conversation import Call
from holdwater._sources.documents import Document
from holdwater._sources.index import Index
from holdwater._sources.model import Fact, Record, Source, Table

__all__ = ["Call", "Document", "Fact", "Index", "Record", "Source", "Table"]
