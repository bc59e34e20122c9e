"""An episode as tool calls: for chat models, trainers and MCP hosts alike."""
