"""How much changed, when and where, and the exports of tables."""
