package dev.kvetch.storage.history;

import dev.kvetch.storage.format.FrameCodec;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The columns that a history's frames are written in. */
record ColumnTable(Sql sql) implements FrameCodec.Columns<SQLException> {
    @Override
    public int numberOf(String signal, String bounds) throws SQLException {
        sql.update("INSERT OR IGNORE INTO columns(signal, bounds) VALUES(?, ?)", signal, bounds);
        return (int) sql.number("SELECT id FROM columns WHERE signal = ? AND bounds = ?", signal, bounds);
    }

    @Override
    public Optional<List<String>> column(int number) throws SQLException {
        return sql
                .query(
                        "SELECT signal, bounds FROM columns WHERE id = ?",
                        row -> List.of(row.getString(1), row.getString(2)),
                        number)
                .stream()
                .findFirst();
    }
}
