package dev.kvetch.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.TestServer;
import dev.kvetch.model.incident.Response;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.service.client.RemoteFeed;
import dev.kvetch.service.server.RunningService;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttachedConsoleTest extends InWindow {
    @Test
    void itAttachesSeesAColleaguesAcknowledgementSilencesAndTellsOfALostService(@TempDir Path folder)
            throws IOException {
        try (RunningService service = new RunningService(folder);
                RemoteFeed colleague = service.attach("ben", "")) {
            String id = service.outage();
            clickOn("#welcome-attach");
            type("#attach-address", TestServer.deadAddress());
            type("#attach-user", "ana");
            clickOn("#attach");
            await("#attach-complaint", "is out of reach: connection refused");
            type("#attach-address", service.url());
            clickOn("#attach");
            await("#mode", "ATTACHED");

            colleague
                    .send(new Command.Respond(id, Response.Kind.ACKNOWLEDGED, "ben", ""))
                    .join();
            clickOn("#nav-incidents");
            await("#incidents", "acknowledged by ben");

            clickOn("#silence-plan");
            type("#silence-reason", "drivers");
            fire("#silence-add");
            await("#silences", "by ana: drivers");

            clickOn("#nav-settings");
            await("#receivers", "Took its last page");
            assertThat(text("#settings-outcome")).contains("settings of the service");

            clickOn("#nav-probe");
            await("#probe-complaint", "token for acting");

            service.stop();
            await("#messages", "is out of reach");
            assertThat(text("#mode")).contains("STALE");
            service.start();
            await("#messages", "This console heard nothing from the service");
        }
    }

    @Test
    void aProbeThroughTheServiceKeepsItsAnswerOnScreen(@TempDir Path folder) throws IOException {
        try (RunningService service = new RunningService(folder, RunningService.listening("", "a-token-for-acting"))) {
            service.engine.on(
                    "/SECRET-base/v1/models",
                    TestServer.answer(200, "application/json", "{\"data\":[{\"id\":\"m\"}]}"));
            clickOn("#welcome-attach");
            type("#attach-address", service.url());
            type("#attach-token", "a-token-for-acting");
            clickOn("#attach");
            await("#mode", "ATTACHED");

            clickOn("#nav-probe");
            interact(() -> lookup("#probe-target").<String>queryComboBox().setValue("gpu"));
            clickOn("#probe-send");

            await("#probe-earlier", "1 ok");
            assertThat(text("#probe-answer")).contains("feve gomo");
        }
    }
}
