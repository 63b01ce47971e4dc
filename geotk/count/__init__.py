"""Adding results up: documents by place and date, and users by where they live."""
