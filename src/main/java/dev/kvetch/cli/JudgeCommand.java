package dev.kvetch.cli;

import dev.kvetch.capacity.sweep.SloCheck;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.storage.format.SweepFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "judge",
        description = "Judge a saved sweep again, under another SLO, price or requirement. No load is sent.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class JudgeCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(paramLabel = "RUN", description = "The JSON of a sweep.")
    Path saved;

    @Option(
            names = "--slo",
            completionCandidates = CompletionCommand.Slos.class,
            paramLabel = "NAME",
            description = "chat, code-completion, rag, batch, or your own (default: the run's).")
    @Nullable
    String slo;

    @Option(names = "--gpu-price", paramLabel = "PRICE", description = "The price of one GPU for one hour.")
    @Nullable
    String gpuPrice;

    @Mixin
    TermsOptions terms = new TermsOptions();

    @Mixin
    SweepOutput output = new SweepOutput();

    JudgeCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        SweepRun run = SweepFile.read(saved);
        SweepTerms given = terms.over(run.terms()
                .withSloAndPrice(
                        Flags.parse(
                                        "--slo",
                                        slo,
                                        name -> Profiles.load(shell.home()).slo(name))
                                .orElse(run.slo()),
                        Flags.parse("--gpu-price", gpuPrice, Quantities::money)
                                .map(OptionalDouble::of)
                                .orElse(run.gpuPrice())));
        Optional<Capacity> earlier = output.prepare();
        return output.write(SweepJudge.judge(SloCheck.again(run, given)), earlier, shell);
    }
}
