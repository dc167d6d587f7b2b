"""The Teach step: a minute of prompts on the running table, and then the learning."""
