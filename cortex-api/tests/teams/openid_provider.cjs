// An OpenID provider on a free loopback port, which it prints. Any login is taken as an address.
const { createServer } = require("node:http");
const { pathToFileURL } = require("node:url");

const server = createServer().listen(0, "127.0.0.1", async () => {
  const library = require.resolve("oidc-provider", { paths: [process.cwd()] });
  const { default: Provider } = await import(pathToFileURL(library));
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [
      { client_id: "cortex", client_secret: "secret", redirect_uris: ["https://cortex.example/sso"] },
    ],
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified", "xms_edov"], profile: ["name"] },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({
        sub,
        email: sub,
        name: "Odile",
        [sub.startsWith("entra") ? "xms_edov" : "email_verified"]: !sub.includes("unverified"),
      }),
    }),
  });
  server.on("request", provider.callback());
  console.log(issuer);
});
