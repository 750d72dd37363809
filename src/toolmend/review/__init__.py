"""From a reply to a verdict on each call: `mender` reads it, `pipeline` checks each call, `verdict` decides."""
