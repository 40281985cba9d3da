"""The open questions about explanations, measured. docs/interpretation.md has the answers."""
