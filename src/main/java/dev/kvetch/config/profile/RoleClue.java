package dev.kvetch.config.profile;

import dev.kvetch.config.file.Spelling;
import dev.kvetch.model.topology.Role;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A sign of what a replica does. A profile lists several, and the first that holds gives the role.
 *
 * @param onlyIf one of these series must be there, if any is named
 * @param unless none of these may be there
 * @param holds each must be above 0, over all that the server has counted since it started
 * @param inFrontOf the profiles that hold its requests at the same time as it does
 */
public record RoleClue(
        Role role, List<Selector> onlyIf, List<Selector> unless, List<Expression> holds, List<String> inFrontOf) {

    public static Role parseRole(String text) {
        return Spelling.choose(text, "role", List.of(Role.values()), Role::id);
    }

    boolean isUnconditional() {
        return selectors().findAny().isEmpty();
    }

    Stream<Selector> selectors() {
        return Stream.of(onlyIf.stream(), unless.stream(), holds.stream().flatMap(Expression::selectors))
                .flatMap(Function.identity());
    }
}
