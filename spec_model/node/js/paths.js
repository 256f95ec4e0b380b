// Stand-ins for where the script is.
(function (realm) {
  "use strict";
  let own;
  const dirname = () => realm.host("folder");
  return {
    dirname,
    filename: () => (own = `${dirname()}/program.js`),
    isOwn: (path) => path === own,
  };
});
