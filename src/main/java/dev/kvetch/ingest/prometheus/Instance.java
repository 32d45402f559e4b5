package dev.kvetch.ingest.prometheus;

import java.util.Collection;
import java.util.List;

/** What Prometheus scrapes, by the two labels that every series of it carries. */
record Instance(String job, String address) {
    static final String BY = "by (job, instance)";

    static Instance of(QueryApi.Series series) {
        return new Instance(series.label("job"), series.label("instance"));
    }

    String host() {
        return address.replaceFirst(":\\d+$", "");
    }

    static List<String> jobs(Collection<Instance> instances) {
        return instances.stream().map(Instance::job).distinct().toList();
    }
}
