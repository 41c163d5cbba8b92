"""The requirements, design and QA stages."""
