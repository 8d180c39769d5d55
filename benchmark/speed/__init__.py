"""Our time beside pretrained networks', in one run and on one thread each."""
