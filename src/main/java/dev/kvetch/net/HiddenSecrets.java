package dev.kvetch.net;

import java.io.IOException;
import java.util.List;
import okio.Buffer;
import okio.ByteString;
import okio.ForwardingSource;
import okio.Source;

/** A server's answer without the credentials that were sent to it. Every answer passes here, so no output can hold one. */
final class HiddenSecrets extends ForwardingSource {
    static final String HIDDEN = "[hidden]";

    private static final int CHUNK = 8192;

    private final List<ByteString> secrets;
    private final Buffer unchecked = new Buffer();
    private final Buffer checked = new Buffer();
    private boolean ended;

    HiddenSecrets(Source answer, List<String> secrets) {
        super(answer);
        this.secrets = secrets.stream().map(ByteString::encodeUtf8).toList();
    }

    @Override
    public long read(Buffer sink, long most) throws IOException {
        while (checked.exhausted() && !ended) {
            ended = super.read(unchecked, CHUNK) < 0;
            hide();
            // Only what could be the start of a secret waits, so that a stream's timing is kept.
            checked.write(unchecked, unchecked.size() - (ended ? 0 : unfinished()));
        }
        return checked.read(sink, most);
    }

    private void hide() throws IOException {
        while (true) {
            long first = Long.MAX_VALUE;
            int length = 0;
            for (ByteString secret : secrets) {
                long at = unchecked.indexOf(secret);
                if (at >= 0 && at < first) {
                    first = at;
                    length = secret.size();
                }
            }
            if (length == 0) {
                return;
            }
            checked.write(unchecked, first);
            checked.writeUtf8(HIDDEN);
            unchecked.skip(length);
        }
    }

    /** The length of the longest end of the text that a secret begins with. */
    private int unfinished() {
        int longest = 0;
        for (ByteString secret : secrets) {
            for (int length = (int) Math.min(secret.size() - 1, unchecked.size()); length > longest; length--) {
                if (unchecked.rangeEquals(unchecked.size() - length, secret, 0, length)) {
                    longest = length;
                }
            }
        }
        return longest;
    }
}
