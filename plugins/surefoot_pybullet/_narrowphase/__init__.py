"""Contacts, sweeps and rays. Each shape rests in Bullet once, and queries are moved into its frame."""
