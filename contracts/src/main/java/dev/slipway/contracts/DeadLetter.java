package dev.slipway.contracts;

/** Points at a record that a service could not read. It holds no copy: the record may be a private one. */
@MessageType(value = "dead-letter.v1", on = Topic.DEAD_LETTERS)
public record DeadLetter(String reader, String topic, int partition, long offset, String problem) implements Message {

    @Override
    public String partitionKey() {
        return topic + "/" + partition + "/" + offset;
    }
}
