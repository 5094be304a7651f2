"""The hub's database: connections, tables, migrations and backups."""
