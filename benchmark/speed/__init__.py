"""Our time beside ResNet-18's, in one run and on one thread each."""
