package dev.kvetch.ui.widget;

import java.util.List;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;

/** Shows a long list a page at a time. It is not there while all fit on one. */
public final class Pager extends HBox {
    private final int size;
    private final Runnable onTurn;
    private final Label place = Ui.keepWidth(Ui.label("", "muted"));
    private final Button previous =
            Ui.named("page-previous", Ui.iconButton(Feather.CHEVRON_LEFT, "Previous page", () -> turn(-1)));
    private final Button next = Ui.named("page-next", Ui.iconButton(Feather.CHEVRON_RIGHT, "Next page", () -> turn(1)));
    private int page;

    public Pager(int size, Runnable onTurn) {
        super(4);
        this.size = size;
        this.onTurn = onTurn;
        setAlignment(Pos.CENTER_RIGHT);
        getChildren().addAll(place, previous, next);
        Ui.present(this, false);
    }

    /** The current page of these, or their last if they have become too few for it. */
    public <T> List<T> of(List<T> all) {
        page = Math.max(0, Math.min(page, (all.size() - 1) / size));
        int from = page * size;
        int to = Math.min(all.size(), from + size);
        place.setText((from + 1) + " to " + to + " of " + all.size());
        previous.setDisable(from == 0);
        next.setDisable(to == all.size());
        Ui.present(this, all.size() > size);
        return all.subList(from, to);
    }

    public void rewind() {
        page = 0;
    }

    private void turn(int pages) {
        page += pages;
        onTurn.run();
    }
}
