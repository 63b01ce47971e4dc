"""Reading, writing, rejects, batches and progress, shared by every command."""
