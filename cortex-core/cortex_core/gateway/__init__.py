"""One gateway to every chat model: Groq, compatible servers and the embedded one."""
