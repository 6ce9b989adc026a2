package dev.slipway.gateway.page;

import dev.slipway.contracts.Words;
import dev.slipway.gateway.http.Problems;
import dev.slipway.gateway.page.sheet.Sheet;
import dev.slipway.gateway.refusal.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.annotation.Order;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.util.DisconnectedClientHelper;

/** Tells a person what the API would tell a program. */
@ControllerAdvice(basePackageClasses = PageProblems.class)
@Order(0)
final class PageProblems {

    @ExceptionHandler
    void answer(Exception failure, Screen screen, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        if (response.isCommitted() || DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            return;
        }
        Refusal refusal =
                Problems.refusalFor(failure, Words.excerpt(request.getMethod() + " " + request.getRequestURI(), 200));
        if (request.getUserPrincipal() == null) {
            Problems.send(refusal, response);
        } else {
            response.setStatus(refusal.problem().status());
            screen.show(new Sheet.Refused(refusal.problem().reason()));
        }
    }
}
