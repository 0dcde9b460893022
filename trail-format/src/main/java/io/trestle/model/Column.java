package io.trestle.model;

/**
 * One column of a source table.
 *
 * @param nativeType the type's name in the source database
 * @param length the declared length or precision, or -1
 * @param scale the declared digits after the point, or -1
 * @param key whether the source identifies a row by this column, and so logs its old value
 * @param logged false for a column that the source computes and leaves out of its log: it is absent from every row
 */
public record Column(
        String name, DataKind kind, String nativeType, int length, int scale, boolean key, boolean logged) {
    public Column(String name, DataKind kind, String nativeType, boolean key) {
        this(name, kind, nativeType, -1, -1, key, true);
    }
}
