package dev.slipway.gateway.http;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Words;
import dev.slipway.gateway.refusal.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.MediaType;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.util.DisconnectedClientHelper;

/** Answers every failure with an RFC 9457 problem, whatever the client said that it accepts. */
@RestControllerAdvice
public final class Problems {

    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    @ExceptionHandler
    void answer(Exception failure, HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (response.isCommitted() || DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            LOG.debug("The client has gone", failure);
            return;
        }
        if (failure instanceof ErrorResponse known) {
            known.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
        }
        send(refusalFor(failure, Words.excerpt(request.getMethod() + " " + request.getRequestURI(), 200)), response);
    }

    public static Refusal refusalFor(Exception failure, String route) {
        return switch (failure) {
            case Refusal refusal -> refusal;
            case InterruptedException ignored -> Refusal.stopping();
            case InvalidParameterException ignored -> Refusal.invalid("the query string is not properly encoded");
            case MethodArgumentTypeMismatchException mismatch ->
                Refusal.invalid(mismatch.getName() + ": "
                        + Words.excerpt(
                                String.valueOf(mismatch.getMostSpecificCause().getMessage()), 300));
            case ErrorResponse known
            when known.getStatusCode().value() == 404 ->
                new Refusal(Reason.of(ReasonCode.ROUTE_NOT_FOUND, "there is no route " + route)
                        .withRemedy("check the address: the API is under /api/v1"));
            case ErrorResponse known
            when known.getStatusCode().is4xxClientError() ->
                new Refusal(
                        known.getStatusCode().value(),
                        Reason.of(
                                ReasonCode.INVALID_REQUEST,
                                route + ": " + known.getBody().getDetail()));
            default -> {
                LOG.error("{} failed", route, failure);
                yield new Refusal(Reason.of(ReasonCode.INTERNAL_ERROR, "the gateway failed on " + route)
                        .withRemedy("its log has the cause"));
            }
        };
    }

    public static void send(Refusal refusal, HttpServletResponse response) throws IOException {
        response.setStatus(refusal.problem().status());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(refusal.problem()));
    }
}
