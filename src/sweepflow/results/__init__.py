"""What a scan found, with its one writer and its one reader."""
