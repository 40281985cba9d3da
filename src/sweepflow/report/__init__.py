"""The HTML report and the closing summary."""
