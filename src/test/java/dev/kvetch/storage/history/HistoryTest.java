package dev.kvetch.storage.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.Processes;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
    private static final long DAY = 86_400;
    private static final long UNCAPPED = 1L << 40;

    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("history.db");
    }

    private static List<Frame> frames(History history, long from, long to, History.Detail detail) {
        List<Frame> found = new ArrayList<>();
        history.frames(
                origin -> true,
                name -> true,
                new Span(Hammer.EPOCH + 1000 * from - 1, Hammer.EPOCH + 1000 * to),
                detail,
                stored -> stored.forEach(one -> found.add(one.frame())));
        return found;
    }

    private static void write(History history, long from, long to, long step) {
        for (long second = from; second < to; second += step) {
            history.add("", Hammer.frame(second));
            history.keepUp();
        }
    }

    @Test
    void aRollUpKeepsExtremesSumsAndBuckets() {
        try (History history = History.open(file(), UNCAPPED)) {
            write(history, 0, 180, 1);
        }
        try (History history = History.open(file(), UNCAPPED)) {
            assertThat(frames(history, 0, 180, History.Detail.WHOLE))
                    .hasSize(180)
                    .last()
                    .extracting(frame -> frame.value(Signal.OUTPUT_TOKENS))
                    .isEqualTo(179.0);
            Frame minute = frames(history, 0, 180, History.Detail.MINUTES).get(1);
            assertThat(List.of(
                            minute.seconds(),
                            minute.low(Signal.RUNNING),
                            minute.high(Signal.RUNNING),
                            minute.value(Signal.OUTPUT_TOKENS),
                            minute.distribution(Signal.TTFT).countAbove(1)))
                    .containsExactly(60.0, 0.0, 59.0, 5370.0, 60.0);
            assertThat(minute.has(Signal.WAITING)).isFalse();
        }
    }

    @Test
    @Timeout(600) // Only a hang comes near it.
    void whatWasCommittedSurvivesEveryKillExactlyOnce() throws Exception {
        Random random = new Random();
        for (int round = 0; round < 12; round++) {
            long first = round * DAY / 24;
            Process writer = Processes.start(Processes.java(Hammer.class, file().toString(), "" + first), folder);
            long committed;
            try (BufferedReader lines = writer.inputReader(UTF_8)) {
                committed = Long.parseLong(
                        lines.lines().skip(random.nextInt(20)).findFirst().orElseThrow());
                // Some work of a random length, so that the kill meets the next commit at any stage.
                random.nextBytes(new byte[random.nextInt(2_000_000)]);
            } finally {
                writer.destroyForcibly().waitFor();
            }
            try (History history = History.open(file(), UNCAPPED)) {
                assertThat(frames(history, first, committed, History.Detail.WHOLE))
                        .extracting(frame -> (long) frame.value(Signal.OUTPUT_TOKENS))
                        .isEqualTo(
                                LongStream.rangeClosed(first, committed).boxed().toList());
                assertThat(history.warnings()).isEmpty();
            }
        }
    }

    @Test
    @Timeout(600)
    void aFullDiskIsAWarningAndWhatWasWrittenStays() throws Exception {
        assumeTrue(Files.exists(Path.of("/bin/sh")), "needs ulimit");
        Process writer = Processes.start(
                Stream.concat(
                                Stream.of("/bin/sh", "-c", "ulimit -f 4000; exec \"$@\"", "sh"),
                                Processes.java(Hammer.class, file().toString(), "0").stream())
                        .toList(),
                folder);
        List<String> lines = writer.inputReader(UTF_8).lines().toList();
        assertThat(writer.waitFor()).isZero();
        assertThat(lines.get(lines.size() - 1)).contains("History is not being saved", "full", "Monitoring goes on");
        long committed = Long.parseLong(lines.get(lines.size() - 2));
        try (History history = History.open(file(), UNCAPPED)) {
            assertThat(frames(history, 0, committed, History.Detail.WHOLE)).hasSize((int) committed + 1);
        }
    }

    @Test
    void whatWaitedWhileTheFolderWasUnwritableIsSavedLater() throws IOException {
        Path blocked = Files.writeString(folder.resolve("data"), "a file where the folder should be");
        try (History history = History.open(blocked.resolve("history.db"), UNCAPPED)) {
            write(history, 0, 5, 1);
            assertThat(frames(history, 0, 5, History.Detail.WHOLE)).isEmpty();
            assertThat(history.warnings()).singleElement().asString().contains("cannot be written");
            Files.delete(blocked);
            assertThat(frames(history, 0, 5, History.Detail.WHOLE)).hasSize(5);
            assertThat(history.warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4096})
    void aDamagedFileIsSetAsideWhole(int from) throws IOException {
        try (History history = History.open(file(), UNCAPPED)) {
            write(history, 0, 600, 1);
        }
        byte[] damaged = Files.readAllBytes(file());
        Arrays.fill(damaged, from, damaged.length, (byte) 0x5A);
        Files.write(file(), damaged);
        try (History history = History.open(file(), UNCAPPED)) {
            write(history, 1000, 1005, 1);
            assertThat(frames(history, 0, 2000, History.Detail.WHOLE)).hasSize(5);
            assertThat(history.warnings()).singleElement().asString().contains("damaged", "is kept as");
        }
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files.filter(path -> path.toString().matches(".*damaged-\\d+")))
                    .singleElement()
                    .satisfies(kept -> assertThat(kept).hasBinaryContent(damaged));
        }
    }

    @Test
    void aNewerVersionsFileIsLeftUntouched() throws IOException {
        try (History history = History.open(file(), UNCAPPED)) {
            write(history, 0, 5, 1);
        }
        byte[] newer = Files.readAllBytes(file());
        newer[63] = (byte) (Migration.NEWEST + 1);
        Files.write(file(), newer);
        try (History history = History.open(file(), UNCAPPED)) {
            write(history, 10, 15, 1);
            assertThat(frames(history, 0, 15, History.Detail.WHOLE)).isEmpty();
            assertThat(history.warnings()).singleElement().asString().contains("newer Kvetch");
        }
        assertThat(file()).hasBinaryContent(newer);
        assertThat(folder.toFile().list()).containsExactly("history.db");
    }

    @Test
    void twoConsolesOnOneReplicaCountItOnce() {
        try (History one = History.open(file(), UNCAPPED);
                History other = History.open(file(), UNCAPPED)) {
            write(one, 0, 200, 1);
            write(other, 90, 300, 1);
            assertThat(other.begins(origin -> true)).isPresent();
            assertThat(frames(one, 0, 300, History.Detail.WHOLE)).hasSize(300);
            assertThat(List.of(one.warnings(), other.warnings())).allMatch(List::isEmpty);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10})
    void framesAreWholeWhenAReplicaIsDescribedOtherwiseForPartOfAMinute(int seconds) {
        try (History history = History.open(file(), UNCAPPED)) {
            for (long second = 0; second < 4000; second++) {
                boolean otherwise = second % 60 >= 20 && second % 60 < 20 + seconds;
                history.add(
                        "",
                        new Observation(
                                Hammer.subject(otherwise ? "another" : "m"),
                                Hammer.frame(second).frame()));
                history.keepUp();
            }
            for (History.Detail detail : List.of(History.Detail.WHOLE, History.Detail.MINUTES)) {
                assertThat(frames(history, 0, 4000, detail).stream()
                                .mapToDouble(Frame::seconds)
                                .sum())
                        .isEqualTo(4000);
            }
        }
        try (History history = History.open(file(), UNCAPPED)) {
            assertThat(frames(history, 0, 3599, History.Detail.RUNS).stream()
                            .mapToDouble(Frame::seconds)
                            .sum())
                    .isEqualTo(3600);
        }
    }

    @Test
    void samplesThatLieApartAsAGpusDoHaveOneRollUpAMinute() {
        try (History history = History.open(file(), UNCAPPED)) {
            write(history, 0, 180, 5);
            assertThat(frames(history, 0, 180, History.Detail.MINUTES)).hasSize(3);
        }
    }

    @Test
    void detailLastsADayAndRollUpsThirty() {
        try (History history = History.open(file(), UNCAPPED)) {
            for (long hour = 0; hour < 33 * 24; hour++) {
                write(history, hour * 3600, hour * 3600 + 10, 1);
                history.begins(origin -> true);
            }
            assertThat(frames(history, 0, DAY, History.Detail.WHOLE)).isEmpty();
            assertThat(frames(history, 10 * DAY, 11 * DAY - 1, History.Detail.WHOLE))
                    .hasSize(24)
                    .allMatch(frame -> frame.seconds() == 10);
            assertThat(frames(history, 32 * DAY, 33 * DAY, History.Detail.WHOLE))
                    .hasSize(240);
        }
    }

    @Test
    void aClockThatLeapsAheadErasesNothing() {
        try (History history = History.open(file(), UNCAPPED)) {
            write(history, 0, 120, 1);
            history.begins(origin -> true);
            write(history, 900 * DAY, 900 * DAY + 120, 1);
            assertThat(frames(history, 0, 120, History.Detail.WHOLE)).hasSize(120);
        }
    }

    @Test
    void theCapTakesTheOldestDetailFirst() throws IOException {
        try (History history = History.open(file(), 600_000)) {
            write(history, 0, DAY * 3 / 4, 1);
            assertThat(frames(history, 0, 599, History.Detail.WHOLE)).hasSize(10);
            assertThat(frames(history, DAY * 3 / 4 - 600, DAY, History.Detail.WHOLE))
                    .hasSize(600);
        }
        assertThat(Files.size(file())).isLessThan(800_000);
    }
}
