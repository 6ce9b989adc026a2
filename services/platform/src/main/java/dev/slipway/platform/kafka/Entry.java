package dev.slipway.platform.kafka;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.Topic;

/** One record of a topic, decoded. */
public sealed interface Entry {

    record Value(Message message) implements Entry {}

    /** The document with this key is gone. */
    record Tombstone(Topic topic, String key) implements Entry {

        public static Tombstone of(Document document) {
            return new Tombstone(MessageTypes.topicOf(document.getClass()), document.key());
        }

        public String clusterId() {
            int slash = key.indexOf('/');
            return slash < 0 ? key : key.substring(0, slash);
        }
    }

    /** The problem never quotes the record, which may be a private one. */
    record Unreadable(String topic, int partition, long offset, String problem) implements Entry {}
}
