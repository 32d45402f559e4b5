package dev.kvetch.ui.state;

import dev.kvetch.config.file.Home;
import dev.kvetch.runtime.run.FeedFactory;

/** The state of one window. The shell hands each view-model the parts that it needs. */
public record ConsoleState(
        Connection connection,
        Selection selection,
        Navigation navigation,
        DisplaySettings display,
        Notices notices,
        Opener opener,
        ProbeLog probes,
        RecordingControl recorder,
        Exports exports,
        StandingMessages messages,
        Background background) {
    /** @param keepsHistory whether real targets are stored in the user's history, or only for as long as they are watched */
    public static ConsoleState of(
            FeedFactory feeds, Home home, boolean keepsHistory, Background background, Exports.SaveDialog dialog) {
        Notices notices = new Notices();
        DisplaySettings display = new DisplaySettings();
        Connection connection = new Connection(feeds, notices, background);
        Selection selection = new Selection(connection, display, notices, background);
        return new ConsoleState(
                connection,
                selection,
                new Navigation(connection, selection, display),
                display,
                notices,
                new Opener(connection, notices, background, feeds, home, keepsHistory, display::times),
                new ProbeLog(connection, notices, background),
                new RecordingControl(connection, notices, background),
                new Exports(connection, display, notices, background, dialog),
                new StandingMessages(connection, selection, background),
                background);
    }

    public IncidentPast incidentPast() {
        return new IncidentPast(connection, selection, navigation, background, notices);
    }

    public ProbeTargets probeTargets() {
        return new ProbeTargets(connection, selection, background);
    }
}
