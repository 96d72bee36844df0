// Starts Swagger UI. This is a file of its own because the site's security policy forbids inline
// scripts. vite.config.ts copies Swagger UI into this folder.

SwaggerUIBundle({
  dom_id: "#api",
  url: new URL("v1/openapi.json", location.href).href,
  validatorUrl: null, // the badge would send this server's address to another host
  deepLinking: true,
  docExpansion: "none",
  defaultModelsExpandDepth: -1, // each route shows its own schemas, and a list of all is slow
  requestInterceptor(request) {
    // The server accepts the browser's sign-in cookie for a change only with this header.
    request.headers["X-Requested-With"] = "midrib";
    return request;
  },
});
