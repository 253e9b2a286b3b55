"""Delivers a digest's message to a group chat or a mailbox."""

from papersearch.delivery import chat, mail
from papersearch.delivery.bulletin import Bulletin
from papersearch.delivery.destination import EMAIL, Destination
from papersearch.http import Client
from papersearch.settings import Settings


def deliver(settings: Settings, to: Destination, bulletin: Bulletin) -> None:
    """Raises `ServiceError` unless the other side says that it took the message."""
    if to.kind == EMAIL:
        mail.send(settings, to.address, bulletin)
    else:
        chat.send(Client(settings), to, bulletin)
