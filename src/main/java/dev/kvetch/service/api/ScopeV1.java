package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;

public record ScopeV1(
        @JsonProperty("kind") String kind,
        @JsonProperty("name") String name) {
    public static ScopeV1 from(Scope scope) {
        return new ScopeV1(new IdMapper().id(IdTable.SCOPE, scope.kind()), scope.name());
    }

    public Scope toModel() {
        return new Scope(new IdMapper().get(IdTable.SCOPE, kind), name);
    }
}
