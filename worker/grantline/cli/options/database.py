"""The option of every command that opens the ledger."""

from grantline.cli.options.variable import option
from grantline.ledger.store.database import DEFAULT_URL

database_option = option(
    "--database",
    "sqlite:///FILE, or postgresql://USER@HOST/NAME with the password in PGPASSWORD.",
    default=DEFAULT_URL,
    metavar="URL",
)
