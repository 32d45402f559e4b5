package dev.kvetch.diagnosis;

import java.util.List;

/** @param othersSummarised whether the model has more replicas, which are not diagnosed. The known ones are then the worst. */
record Peers(List<Peer> known, boolean othersSummarised) {}
