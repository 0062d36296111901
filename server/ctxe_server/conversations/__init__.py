"""How full an agent's context window is, from its conversation log.

Data goes one way: `stream` (bytes) -> `lines` (JSON records) -> a format's reader (`Conversation`) -> `report`
(arithmetic) -> `layout` (text). A reader prices each message as it arrives, and keeps none of its text.

The surface is the ordered list of the messages that the model still sees, and a node is one of them. A new format needs
a reader, and a case in `log`, `report`, `places` and `discovery`.
"""
