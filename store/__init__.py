"""What a project keeps: its vocabulary, tables, migrations, queries and frame files."""
