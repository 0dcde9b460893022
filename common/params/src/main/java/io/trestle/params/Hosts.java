package io.trestle.params;

/** Host names and addresses as users write them. */
final class Hosts {
    static final int MAX_PORT = 65535;

    private Hosts() {}

    /** A name or an address, without the brackets that may surround an IPv6 one. */
    static String parse(String text) {
        String host = text.startsWith("[") && text.endsWith("]") ? text.substring(1, text.length() - 1) : text;
        if (text.contains("]:") || (host.contains(":") && host.indexOf(':') == host.lastIndexOf(':'))) {
            throw Diagnostics.mistake("the host cannot include a port here.", "give it with MGRPORT or PORT.");
        }
        boolean valid = !host.isEmpty();
        for (int i = 0; i < host.length(); i++) {
            valid &= Character.isLetterOrDigit(host.charAt(i)) || ".-_:%".indexOf(host.charAt(i)) >= 0;
        }
        if (!valid) {
            throw Diagnostics.mistake("this is not a host name or an IP address.", "");
        }
        return host;
    }

    static String bracketed(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }
}
