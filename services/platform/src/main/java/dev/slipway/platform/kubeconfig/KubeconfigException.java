package dev.slipway.platform.kubeconfig;

/** A kubeconfig cannot be used. The message is fit to show; there is no cause, as parsers quote what they read. */
public final class KubeconfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public KubeconfigException(String message) {
        super(message);
    }

    /** The message, which is always there and quotes no secret. */
    public String problem() {
        return String.valueOf(getMessage());
    }
}
