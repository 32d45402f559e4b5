package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.Table;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.drill.DrillCheck;
import dev.kvetch.training.drill.DrillFile;
import dev.kvetch.training.drill.HandOut;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What {@code train} does for a trainer: it checks drills, and packs them for the pupils. */
final class DrillAuthoring {
    private record Given(String name, HandOut.Source source) {}

    private final Shell shell;
    private final int seeds;
    private final Profiles profiles;
    private final List<Given> drills;

    /** Reads them all before it runs any, so that a slip in the last is told at once. */
    DrillAuthoring(Shell shell, List<String> names, int seeds) {
        if (names.isEmpty() || names.size() > HandOut.MOST_DRILLS) {
            throw new ConfigException(
                    "name 1 to " + HandOut.MOST_DRILLS + " drills, as in: kvetch train --check my-drill.yaml");
        }
        this.shell = shell;
        this.seeds = seeds;
        this.profiles = Profiles.load(shell.home());
        this.drills = names.stream()
                .map(name -> new Given(name, read(name, shell.home())))
                .toList();
    }

    /** A code and a hand-out are not taken, or a pupil could ask for their answers. */
    private static HandOut.Source read(String name, Home home) {
        if (HandOut.isOne(Path.of(name))) {
            throw new ConfigException(name + " is a hand-out, whose drills were checked when it was made");
        }
        if (DrillFile.namesFile(name) && !name.matches("(?i).*\\.ya?ml")) {
            return new HandOut.Source(DrillFile.of(Path.of(name)), Optional.empty());
        }
        Home.Resource text = Scenario.find(name, home);
        return new HandOut.Source(DrillFile.of(text), Optional.of(text));
    }

    int check() throws IOException {
        boolean fair = true;
        for (Given drill : drills) {
            DrillCheck check = DrillCheck.of(drill.source().drill(), seeds, profiles);
            report(drill, check);
            fair &= check.flaw().isEmpty();
        }
        return fair ? 0 : 1;
    }

    int handOut(Path file) throws IOException {
        if (!HandOut.isOne(file)) {
            throw new ConfigException(
                    "a hand-out's name ends in " + HandOut.ENDING + ", such as monday" + HandOut.ENDING);
        }
        // Or the command in a trainer's notes would be the key.
        List<Given> shuffled = new ArrayList<>(drills);
        Collections.shuffle(shuffled);
        List<List<String>> key = new ArrayList<>(List.of(List.of("Drill", "From", "Cause", "What heals it")));
        for (Given drill : shuffled) {
            DrillCheck check = DrillCheck.of(drill.source().drill(), seeds, profiles);
            if (check.flaw().isPresent()) {
                report(drill, check);
                shell.say("No hand-out was written.");
                return 1;
            }
            key.add(List.of(
                    HandOut.nameOf(file) + " " + key.size(),
                    drill.name(),
                    check.answer(),
                    check.runs().get(0).remedies()));
        }
        HandOut.write(file, shuffled.stream().map(Given::source).toList());
        shell.say("Wrote " + Text.count(drills.size(), "drill") + " to " + file
                + ". This is the answer key, so keep it from the pupils.\n\n" + Table.of(key, 4));
        return 0;
    }

    private void report(Given drill, DrillCheck check) {
        String tried = drill.source().drill().cut().isPresent() ? "" : " with " + Text.count(seeds, "seed");
        shell.say(drill.name()
                + check.flaw()
                        .map(flaw -> " is not a fair drill: " + flaw + ".")
                        .orElse(" is a fair drill" + tried + ". Its cause is " + check.answer() + "."));
        check.findings().forEach(line -> shell.say("  " + line));
    }
}
