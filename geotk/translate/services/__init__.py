"""The engines that are reached over HTTP."""
