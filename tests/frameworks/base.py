"""What the frameworks' applications share. Each is a conformance `Front`, and keeps the framework's own history."""

import toolmend
from tests.conformance.fronts import Front


class Framework(Front):
    """`calling`, `results` and `user` make the framework's messages, as `conformance.app.APPS` make a provider's."""

    def __init__(self, model, policy, way="model"):
        """`way` is what is wrapped: the "client", the "model", or an "other" model, whose client is unknown."""
        super().__init__(model, policy)
        self.way = way

    def connect(self, form):
        client = self.model.client(form, asynchronous=form != "gemini")
        if self.way == "client":
            return self.around(form, toolmend.wrap(client, self.policy))
        return toolmend.wrap(self.other(client) if self.way == "other" else self.around(form, client), self.policy)

    def around(self, form, client):
        """The framework's model for a client."""
        raise NotImplementedError

    def other(self, client):
        """A model on Chat Completions that does not show an official client."""
        raise NotImplementedError

    def refuses(self, form):
        """The broken histories that the framework rejects itself, before anything that is wrapped sees them."""
        return []

    def run(self, awaitable):
        return self._runner.run(awaitable)
